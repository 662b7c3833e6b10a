// Lymph node calcification
// definition: Calcium in a lymph node.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lymph_node_calcification'})
RETURN f.id AS finding
