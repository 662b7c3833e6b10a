// Apical lordotic
// definition: The patient leans back, so that the clavicles project above the apices.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lordotic'})
RETURN f.id AS finding
