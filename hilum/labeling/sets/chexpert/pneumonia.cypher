// Pneumonia
// column: Pneumonia
// definition: The report names pneumonia, or an infection of the lung.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_infection'})
RETURN f.id AS finding
