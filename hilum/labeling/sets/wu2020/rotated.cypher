// Rotated
// definition: The patient is turned to one side.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'rotated'})
RETURN f.id AS finding
