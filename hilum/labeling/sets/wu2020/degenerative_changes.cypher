// Degenerative changes
// definition: Wear of any joint or of the spine.
// denied_by: bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'degenerative_changes'})
RETURN f.id AS finding
