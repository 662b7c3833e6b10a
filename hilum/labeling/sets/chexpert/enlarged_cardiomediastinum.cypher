// Enlarged Cardiomediastinum
// column: Enlarged Cardiomediastinum
// definition: The mediastinum, or the cardiomediastinal silhouette, is wider than normal; a mediastinal mass counts.
// denied_by: mediastinal_abnormality, cardiomediastinal_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['widened_mediastinum', 'mediastinal_mass']
RETURN f.id AS finding
