// Diffuse osseous irregularity
// definition: The bones are abnormal throughout: thin, sclerotic or riddled with lesions.
// denied_by: bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'diffuse_bone_abnormality'})
RETURN f.id AS finding
