// Edema
// column: Edema
// definition: Pulmonary edema, congestion of the pulmonary vessels, or heart failure.
// denied_by: vascular_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['pulmonary_edema', 'vascular_congestion', 'heart_failure']
RETURN f.id AS finding
