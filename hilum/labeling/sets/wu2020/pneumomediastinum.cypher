// Pneumomediastinum
// definition: There is gas in the mediastinum, outside the airways and the esophagus.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pneumomediastinum'})
RETURN f.id AS finding
