// Apical kyphotic
// definition: The patient leans forward, so that the clavicles project low.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'kyphotic'})
RETURN f.id AS finding
