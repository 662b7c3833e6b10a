// Superior mediastinal mass or enlargement
// definition: The upper mediastinum is widened, or holds a mass.
// denied_by: mediastinal_abnormality, widened_mediastinum, mediastinal_mass
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'superior_mediastinal_enlargement'})
RETURN f.id AS finding
