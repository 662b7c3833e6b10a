// Bone lesion
// definition: A lytic, sclerotic or other focal lesion of a bone.
// denied_by: bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'bone_lesion'})
RETURN f.id AS finding
