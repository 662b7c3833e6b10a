// Aortic arteriosclerosis
// definition: The aorta's wall is hardened or calcified.
// denied_by: aortic_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'aortic_arteriosclerosis'})
RETURN f.id AS finding
