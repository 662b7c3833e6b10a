// Vascular redistribution
// definition: The pulmonary vessels are congested, or blood is diverted to the upper lobes.
// denied_by: vascular_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'vascular_congestion'})
RETURN f.id AS finding
