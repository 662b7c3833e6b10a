// Mass or nodule (not otherwise specified)
// definition: A nodule, a mass or a spiculated lesion in the lung; a calcified granuloma does not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['lung_nodule', 'lung_mass', 'spiculated_lesion']
RETURN f.id AS finding
