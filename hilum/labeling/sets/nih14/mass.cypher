// Mass
// column: Mass
// definition: A lesion of the lung, pleura or mediastinum that the report calls a mass.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['lung_mass', 'mediastinal_mass', 'pleural_mass']
RETURN f.id AS finding
