// Nodule
// column: Nodule
// definition: A rounded opacity in the lung, up to 3 cm across; a calcified granuloma does not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_nodule'})
WHERE NOT EXISTS {
  MATCH (:Modifier {id: 'calcified'})<-[:MODIFIED_BY]-(f)-[:SUGGESTS]->(cause:Finding {certainty: 'present'}),
        (cause)-[:INSTANCE_OF]->(:Disorder {id: 'granuloma'})
}
RETURN f.id AS finding
