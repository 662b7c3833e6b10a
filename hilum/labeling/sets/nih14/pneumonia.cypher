// Pneumonia
// column: Pneumonia
// definition: The report names pneumonia.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pneumonia'})
RETURN f.id AS finding
