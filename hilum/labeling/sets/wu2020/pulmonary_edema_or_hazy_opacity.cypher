// Pulmonary edema or hazy opacity
// definition: Pulmonary edema, or a hazy opacity through which the vessels still show.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['pulmonary_edema', 'hazy_opacity']
RETURN f.id AS finding
