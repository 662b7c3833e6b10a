// Consolidation
// column: Consolidation
// definition: Fluid, pus or cells have replaced the air of the alveoli, so the lung is solid.
// denied_by: lung_abnormality, lung_opacity, airspace_disease
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'consolidation'})
RETURN f.id AS finding
