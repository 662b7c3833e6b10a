// Effusion
// column: Effusion
// definition: There is fluid in the pleural space.
// denied_by: pleural_abnormality, costophrenic_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_effusion'})
RETURN f.id AS finding
