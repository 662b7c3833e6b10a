// Calcification
// definition: Calcium in the lung itself, calcified granulomas included.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_calcification'})
RETURN f.id AS finding
