// Nodule
// column: Nodule
// definition: A rounded opacity in the lung, up to 3 cm across; a calcified granuloma does not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_nodule'})
RETURN f.id AS finding
