// Pleural effusion or thickening
// definition: There is fluid in the pleural space, or the pleura is thickened, or a costophrenic angle is blunted.
// denied_by: pleural_abnormality, costophrenic_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['pleural_effusion', 'pleural_thickening', 'blunted_costophrenic_angle']
RETURN f.id AS finding
