// Hyperaeration
// definition: The lungs hold more air than normal.
// denied_by: lung_volume_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'hyperinflation'})
RETURN f.id AS finding
