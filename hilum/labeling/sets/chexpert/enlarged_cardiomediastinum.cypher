// Enlarged Cardiomediastinum
// column: Enlarged Cardiomediastinum
// definition: The mediastinum, or the cardiomediastinal silhouette, is wider than normal.
// denied_by: mediastinal_abnormality, cardiomediastinal_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'widened_mediastinum'})
RETURN f.id AS finding
