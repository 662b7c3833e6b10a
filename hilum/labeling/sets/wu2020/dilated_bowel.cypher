// Dilated bowel
// definition: Loops of bowel, or the stomach, are wider than normal.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'dilated_bowel'})
RETURN f.id AS finding
