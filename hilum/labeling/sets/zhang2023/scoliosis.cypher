// Scoliosis
// definition: The spine curves to the side.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'scoliosis'})
RETURN f.id AS finding
