// Tubes in the airway: incorrectly positioned
// definition: An airway tube lies in a bronchus or the esophagus, or should be moved.
// denied_by: airway_tube
MATCH (r:Report)-[:STATES]->(f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'airway_tube_malpositioned'})
RETURN r.id AS report, f.id AS finding,
  CASE f.certainty WHEN 'present' THEN 1 WHEN 'uncertain' THEN -1 ELSE 0 END AS value
UNION
MATCH (r:Report)-[:STATES]->(f:Finding {certainty: 'present'})-[:INSTANCE_OF]->(:Disorder {id: 'well_placed_device'})
MATCH (f)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'airway_tube'})
RETURN r.id AS report, f.id AS finding, 0 AS value
