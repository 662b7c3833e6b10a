// Sternotomy wires
// definition: Wires close the sternum.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'sternotomy_wires'})
RETURN f.id AS finding
