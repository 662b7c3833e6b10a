// Low lung volumes
// definition: The lungs are underinflated as a whole, as after a shallow breath.
// denied_by: lung_volume_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'low_lung_volumes'})
RETURN f.id AS finding
