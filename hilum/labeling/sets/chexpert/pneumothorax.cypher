// Pneumothorax
// column: Pneumothorax
// definition: There is gas in the pleural space.
// denied_by: pleural_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pneumothorax'})
RETURN f.id AS finding
