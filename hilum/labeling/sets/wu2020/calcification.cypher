// Calcification (not otherwise specified)
// definition: Calcium anywhere but in a vessel, a lung nodule or a lymph node.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'calcification'})
WHERE NOT EXISTS {
  MATCH (f)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(other:Disorder)
  WHERE other.id IN ['vascular_calcification', 'calcified_nodule', 'lymph_node_calcification']
}
RETURN f.id AS finding
