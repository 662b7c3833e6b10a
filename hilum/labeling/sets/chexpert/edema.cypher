// Edema
// column: Edema
// definition: Pulmonary edema, or congestion of the pulmonary vessels.
// denied_by: vascular_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['pulmonary_edema', 'vascular_congestion']
RETURN f.id AS finding
