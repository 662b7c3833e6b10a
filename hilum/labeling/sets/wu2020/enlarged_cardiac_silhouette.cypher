// Enlarged cardiac silhouette
// definition: The heart's silhouette is larger than normal.
// denied_by: cardiac_abnormality, cardiomediastinal_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'cardiomegaly'})
RETURN f.id AS finding
