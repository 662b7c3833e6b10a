// Hydropneumothorax
// definition: One pleural space holds both gas and fluid.
// denied_by: pneumothorax
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'hydropneumothorax'})
RETURN f.id AS finding
