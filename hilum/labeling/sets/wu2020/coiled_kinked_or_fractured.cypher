// Coiled, kinked or fractured
// definition: A tube, line, lead or wire is coiled, kinked or broken.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'damaged_device'})
RETURN f.id AS finding
