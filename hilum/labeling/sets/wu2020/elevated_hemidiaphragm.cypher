// Elevated hemidiaphragm
// definition: One half of the diaphragm stands higher than normal.
// denied_by: diaphragm_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'elevated_diaphragm'})
RETURN f.id AS finding
