// Enteric tubes
// definition: A tube passed by the nose or the mouth towards the stomach or the bowel.
// denied_by: support_device
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'enteric_tube'})
RETURN f.id AS finding
