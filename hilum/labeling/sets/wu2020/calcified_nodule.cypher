// Calcified nodule
// definition: A calcified nodule or calcified granuloma in the lung.
// denied_by: lung_nodule
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'calcified_nodule'})
RETURN f.id AS finding
