// Lung Lesion
// column: Lung Lesion
// definition: A nodule, a mass, a cavity or another focal lesion of the lung; a calcified granuloma does not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_lesion'})
RETURN f.id AS finding
