// Incorrect placement
// definition: A tube, line or lead lies where it should not, or should be moved.
// denied_by: support_device
MATCH (r:Report)-[:STATES]->(f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'malpositioned_device'})
RETURN r.id AS report, f.id AS finding,
  CASE f.certainty WHEN 'present' THEN 1 WHEN 'uncertain' THEN -1 ELSE 0 END AS value
UNION
MATCH (r:Report)-[:STATES]->(f:Finding {certainty: 'present'})-[:INSTANCE_OF]->(:Disorder {id: 'well_placed_device'})
RETURN r.id AS report, f.id AS finding, 0 AS value
