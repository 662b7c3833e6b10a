// Spinal degenerative changes
// definition: Wear of the spine: osteophytes, narrowed discs or spondylosis.
// denied_by: degenerative_changes, bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'spinal_degeneration'})
RETURN f.id AS finding
