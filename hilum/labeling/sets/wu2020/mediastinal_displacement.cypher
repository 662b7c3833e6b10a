// Mediastinal displacement
// definition: The mediastinum, the heart or the trachea is pushed or pulled to one side.
// denied_by: mediastinal_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'mediastinal_shift'})
RETURN f.id AS finding
