// No anomalies
// definition: No abnormality is present or uncertain, unclassified ones included, and the film is diagnostic; devices and other faults of the film do not count.
// normal: yes
MATCH (r:Report)
WHERE NOT EXISTS {
  MATCH (r)-[:STATES]->(found:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
  WHERE found.certainty <> 'absent' AND d.id IN ['abnormality', 'nondiagnostic']
}
OPTIONAL MATCH (r)-[:STATES]->(f:Finding {certainty: 'absent'})
RETURN r.id AS report, 1 AS value, f.id AS finding
