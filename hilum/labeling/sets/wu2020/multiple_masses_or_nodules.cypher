// Multiple masses or nodules
// definition: More than one nodule or mass in the lungs.
// denied_by: lung_nodule
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'multiple_lung_lesions'})
RETURN f.id AS finding
