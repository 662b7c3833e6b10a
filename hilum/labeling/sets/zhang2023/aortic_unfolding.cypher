// Aortic unfolding
// definition: The thoracic aorta is elongated, winding or ectatic.
// denied_by: aortic_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'aortic_unfolding'})
RETURN f.id AS finding
