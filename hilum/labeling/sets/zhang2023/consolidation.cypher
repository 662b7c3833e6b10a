// Consolidation
// definition: Consolidation of the lung that is called neither small nor patchy.
// denied_by: lung_abnormality, lung_opacity, airspace_disease
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'consolidation'})
WHERE NOT EXISTS {
  MATCH (f)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(other:Disorder)
  WHERE other.id IN ['small_consolidation', 'patchy_consolidation']
}
RETURN f.id AS finding
