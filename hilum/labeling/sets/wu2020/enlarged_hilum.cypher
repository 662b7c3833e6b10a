// Enlarged hilum
// definition: A hilum is larger than normal, from nodes, a mass or its vessels.
// denied_by: hilar_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'enlarged_hilum'})
RETURN f.id AS finding
