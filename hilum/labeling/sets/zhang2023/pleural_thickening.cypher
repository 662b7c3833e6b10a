// Pleural thickening
// definition: The pleura is thicker than normal, in plaques, in a cap or diffusely.
// denied_by: pleural_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_thickening'})
RETURN f.id AS finding
