// Infiltration
// column: Infiltration
// definition: An opacity of the lung that the report calls an infiltrate.
// denied_by: lung_abnormality, lung_opacity, airspace_disease
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'infiltrate'})
RETURN f.id AS finding
