// Dislocation
// definition: The bones of a joint are wholly or partly out of place.
// denied_by: bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'dislocation'})
RETURN f.id AS finding
