// Edema
// column: Edema
// definition: Fluid has leaked into the lung's interstitium or alveoli; vascular congestion alone does not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pulmonary_edema'})
RETURN f.id AS finding
