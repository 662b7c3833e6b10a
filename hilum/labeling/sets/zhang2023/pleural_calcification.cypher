// Pleural calcification
// definition: Calcium in the pleura, calcified plaques included.
// denied_by: pleural_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_calcification'})
RETURN f.id AS finding
